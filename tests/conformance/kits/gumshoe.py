from tests.conformance.kit import Kit

ABILITIES = ["Athletics", "Scuffling", "Shooting", "Medic"]
OPTIONS = ["criticalHits", "defensiveMode", "recklessAttacks", "supportMoves"]


class GumshoeKit(Kit):
    def sheet(self, player):
        rng, tables = self.rng, self.tables
        investigative = [row.name for row in tables.abilities if row.kind != "general"]
        abilities = [(name, rng.randint(0, 12)) for name in self.some(ABILITIES, 0.85)]
        abilities += [(name, rng.randint(1, 4)) for name in rng.sample(investigative, rng.randint(0, 3))]
        return {
            "role": "player" if player else rng.choice(["major", "minor"]),
            "health": rng.randint(1, 12),
            "hitThreshold": rng.choice([None, None, 2, 5]),
            "armor": rng.choice([0, 0, 0, 1, 2]),
            "wears": rng.choice([None, None, *(row.id for row in tables.armor)]),
            "halves": self.some(["blade", "bullet"], 0.1),
            "stunsToDown": rng.choice([1, 1, 2, 3]),
            "species": rng.choice([None, "Tavak"]),
            "abilities": [{"name": name, "rating": rating, "boosted": self.chance(0.1)} for name, rating in abilities],
            "weapons": [{"id": row.id} for row in rng.sample(tables.weapons, rng.randint(0, 2))],
            "viroware": [
                {"id": row.id, "cost": row.cost or rng.randint(1, 3)} for row in self.some(tables.viroware, 0.35)
            ],
            "policies": {
                "consciousness": rng.choice(["none", "safe", "ask"]),
                "overclock": rng.choice(["decline", "accept", "ask"]),
                "spend": rng.choice(["none", "sure", "ask"]),
            },
        }

    def marked_sheet(self):
        sheet = self.sheet(player=False) | {"health": self.marker()}
        for ability in sheet["abilities"]:
            ability["rating"] = self.marker()
        sheet |= {field: self.marker() for field in self.some(["hitThreshold", "armor", "stunsToDown"], 0.3)}
        return sheet | ({"currentHealth": self.rng.randint(1, 8)} if self.chance(0.4) else {})

    def settings(self):
        return {"order": self.rng.choice(["sides", "pools"])} | dict.fromkeys(self.some(OPTIONS, 0.1), False)

    def start_block(self, sides, members):
        block = self.join_block(members)
        block["surprised"] += self.some(sides, 0.1)
        return block | {"ability": self.rng.choice([None, "Shooting"]), "order": self.some(members, 0.1)}

    def join_block(self, members):
        cover = [{"character": id, "cover": self.rng.choice(self.tables.cover).id} for id in self.some(members, 0.25)]
        return {"surprised": self.some(members, 0.1), "cover": cover}

    def surprises(self, someone, other):
        contest = {"opponent": other.id, "ability": "Athletics", "spends": [self.rng.randint(0, 2)]}
        test = {"ability": "Athletics", "followers": [{"character": other.id}]}
        corrections = [{"cover": self.rng.choice(self.tables.cover).id}, {"unconscious": False}, {"currentHealth": 1}]
        return [
            {"act": {"gumshoe": {"harm": {"character": someone.id, "damage": self.rng.randint(-2, 6)}}}},
            {"act": {"actor": someone.id, "gumshoe": {"contest": contest}}},
            {"act": {"actor": someone.id, "gumshoe": {"test": test}}},
            {"adjust": {"character": someone.id, "gumshoe": self.rng.choice(corrections)}},
        ]

    def check(self, state, paused):
        fighting = [id for side in state.encounter.sides for id in side.members] if state.encounter else []
        for fighter in state.characters:
            for ability in fighter.abilities:
                assert 0 <= ability.pool <= ability.rating, f"{fighter.id} has {ability.pool} {ability.name}"
            assert fighter.stuns >= 0, f"{fighter.id} has {fighter.stuns} stuns"
            assert fighter.is_seriously_wounded or not fighter.stabilized, f"{fighter.id} is stabilized for nothing"
            if fighter.id not in fighting:
                assert not (fighter.stance or fighter.openings or fighter.surprised), f"{fighter.id} still fights"


KIT = GumshoeKit

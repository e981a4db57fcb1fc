"""The REST reference and the GraphQL explorer."""

import json

from playwright.sync_api import expect

from tests.browser.shell import run


def send(page, name):
    operation = page.locator(f"#{name}")
    operation.locator("summary").first.click()
    operation.get_by_role("button", name="Send").click()
    expect(operation.get_by_role("status")).to_contain_text("20")
    return operation


def test_the_reference_shows_every_operation_with_its_fields(visit, api):
    page = visit("/docs").page
    count = sum(map(len, api.get("/openapi.json").json()["paths"].values()))
    expect(page.locator(".operation")).to_have_count(count)
    page.locator(".operation").evaluate_all("all => all.forEach((each) => (each.open = true))")
    expect(page.locator(".operation form")).to_have_count(count)
    page.locator("#attack summary", has_text="GumshoeAttackBlock").click()
    expect(page.locator("#attack .key", has_text="calledShot")).to_be_visible()
    page.get_by_label("Find an operation").fill("end-round")
    expect(page.locator(".operation:visible")).to_have_id("endRound")


def test_the_reference_sends_its_samples_and_streams_the_feed(visit, key):
    page = visit("/docs").page
    roll = send(page, "roll")
    expect(roll.locator(".output .name").first).to_be_visible()
    assert json.loads(roll.locator(".output").text_content()) == run(roll.locator("pre").last.text_content(), key)

    expect(send(page, "createCampaign").locator(".output .name").first).to_be_visible()
    feed = send(page, "feed")
    send(page, "rollInCampaign")
    expect(feed.locator(".output")).to_contain_text("id: 1\ndata: ")
    feed.get_by_role("button", name="Stop").click()
    expect(feed.get_by_role("button", name="Stop")).to_be_hidden()


def test_every_example_of_the_explorer_runs(visit):
    visitor = visit("/graphql")
    page, answer = visitor.page, visitor.page.locator("#answer")
    expect(page.locator("#examples option").first).to_be_attached()
    for name in page.locator("#examples option").all_inner_texts():
        page.get_by_label("Example").select_option(name)
        page.locator("#query").press("Control+Enter")
        expect(answer).to_contain_text('"data"')
        expect(answer).not_to_contain_text('"errors"')
    expect(page.get_by_role("status")).to_contain_text("4 received")

    page.locator("#query").fill("{ nothing }")
    visitor.button("Run").click()
    expect(answer).to_contain_text("Cannot query field 'nothing'")
    page.locator("#variables").fill("{")
    visitor.button("Run").click()
    expect(visitor.notice).to_contain_text("Variables is not JSON")


def test_the_schema_is_searched_and_browsed_without_a_key(visit):
    visitor = visit("/graphql", with_key=False)
    schema = visitor.page.locator("#schema")
    expect(schema).to_contain_text("attack(campaign: ID!, input: AttackInput!, idempotencyKey: String): Result")
    visitor.page.get_by_label("Search the schema").fill("maxheal")
    expect(schema).to_contain_text("Combatant.maxHealth: Int")
    visitor.button("Combatant").click()
    expect(schema).to_contain_text("conditions: [String!]!")
    visitor.button("← Back").click()
    expect(schema).to_contain_text("Combatant.maxHealth: Int")

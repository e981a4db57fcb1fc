// Browses and searches the schema, which it learns by introspection.

import { byId, h, prose, redraw } from "../common/dom.js";
import { fetchJson, post } from "../common/http.js";

const ROOTS = ["Query", "Mutation", "Subscription"];
const MOST_FOUND = 60;
const INTROSPECTION = `{ __schema { types {
  kind name description
  fields { name description type { ...Ref } args { name description type { ...Ref } } }
  inputFields { name description type { ...Ref } }
  enumValues { name description }
  possibleTypes { name }
} } }
fragment Ref on __Type { kind name ofType { kind name ofType { kind name ofType { kind name ofType { kind name
  ofType { kind name } } } } } }`;

export async function showSchema() {
  const { data, errors } = await fetchJson(post("/graphql", { query: INTROSPECTION }));
  if (errors) throw new Error(`The schema could not be read: ${errors[0].message}`);
  const types = new Map(data.__schema.types.filter(({ name }) => !name.startsWith("__")).map((t) => [t.name, t]));
  const trail = [];
  const membersOf = (type) => type.fields ?? type.inputFields ?? type.enumValues ?? [];

  function link(name) {
    const onclick = () => {
      trail.push({ name, search: byId("search").value });
      byId("search").value = "";
      draw();
    };
    return h("button.link", { onclick }, name);
  }

  function back() {
    byId("search").value = trail.pop().search;
    draw();
  }

  function spelled({ kind, name, ofType }) {
    return kind === "NON_NULL" ? [spelled(ofType), "!"] : kind === "LIST" ? ["[", spelled(ofType), "]"] : link(name);
  }

  function member({ name, description, type, args = [] }, owner) {
    const given = args.map((arg, n) => [n ? ", " : "(", h("span", { title: arg.description }, arg.name), ": ", spelled(arg.type)]);
    const signature = [owner && [link(owner), "."], h("b", name), given, args.length > 0 && ")", type && [": ", spelled(type)]];
    return h("li", h("code", signature), h("span.about", prose(description)));
  }

  function page(type) {
    const kinds = type.possibleTypes ?? [];
    return [
      h("p", h("code.key", type.name), " ", h("span.badge", type.kind.toLowerCase().replace("_", " "))),
      type.description && h("p.hint", prose(type.description)),
      h("ul.fields", membersOf(type).map((each) => member(each))),
      kinds.length > 0 && [h("h3", "Implemented by"), h("p", kinds.map(({ name }) => [h("code", link(name)), " "]))],
    ];
  }

  function found(wanted) {
    const matches = ({ name }) => name.toLowerCase().includes(wanted);
    const typeLine = (type) => h("li", h("code", link(type.name)), h("span.about", prose(type.description)));
    const fields = (type) => membersOf(type).filter(matches).map((each) => () => member(each, type.name));
    const others = [...types.values()].filter(({ name }) => !ROOTS.includes(name));
    const hits = [
      ...ROOTS.flatMap((name) => fields(types.get(name))),
      ...others.filter(matches).map((type) => () => typeLine(type)),
      ...others.flatMap(fields),
    ];
    const count = hits.length > MOST_FOUND ? `The first ${MOST_FOUND} of ${hits.length}` : `${hits.length} found`;
    return [h("p.hint", count), h("ul.fields", hits.slice(0, MOST_FOUND).map((line) => line()))];
  }

  function draw() {
    const wanted = byId("search").value.trim().toLowerCase();
    const names = trail.length ? [trail.at(-1).name] : ROOTS;
    const goBack = trail.length > 0 && h("div", h("button.small", { onclick: back }, "← Back"));
    redraw(byId("schema"), wanted ? found(wanted) : [goBack, names.map((name) => page(types.get(name)))]);
    byId("schema").scrollTop = 0;
  }

  byId("search").oninput = draw;
  draw();
}

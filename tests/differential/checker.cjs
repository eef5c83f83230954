// Prints the messages that some files declare, with their fields, as TypeScript's own checker sees them.
// Usage: node checker.cjs FILE...
const path = require("node:path");

const example = path.join(__dirname, "../../fixtures/restaurant/node_modules");
const tools = path.join(__dirname, "../tools/node_modules");
const ts = require(path.join(example, "typescript"));

const files = process.argv.slice(2);
const program = ts.createProgram(files, {
  strict: true,
  noEmit: true,
  skipLibCheck: true,
  types: [],
  target: ts.ScriptTarget.ES2022,
  module: ts.ModuleKind.ESNext,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  paths: {
    "@event-driven-io/emmett": [path.join(example, "@event-driven-io/emmett/dist/index.d.ts")],
    zod: [path.join(tools, "zod/index.d.ts")],
    "zod/v3": [path.join(tools, "zod/v3/index.d.ts")],
  },
});
const checker = program.getTypeChecker();
const { TypeFlags } = ts;

const optionsOf = (type) => (type.isUnion() ? type.types : [type]);
const has = (type, flags) => (type.isIntersection() ? type.types : [type]).some((part) => part.flags & flags);

function familyOf(type) {
  if (has(type, TypeFlags.Any | TypeFlags.Unknown)) return "unknown";
  if (has(type, TypeFlags.StringLike) || type.symbol?.name === "Date") return "text";
  if (has(type, TypeFlags.NumberLike | TypeFlags.BigIntLike)) return "a number";
  if (has(type, TypeFlags.BooleanLike)) return "a boolean";
  return checker.isArrayLikeType(type) ? "a list" : "an object";
}

// A field that only some types of a union have is optional. So is one that may be undefined.
function fieldsOf(data, depth) {
  const objects = optionsOf(data).filter((type) => !(type.flags & (TypeFlags.Null | TypeFlags.Undefined)));
  const fields = {};
  for (const name of new Set(objects.flatMap((type) => type.getProperties().map((member) => member.name)))) {
    const members = objects.map((type) => type.getProperty(name)).filter(Boolean);
    const types = members.flatMap((member) => optionsOf(checker.getTypeOfSymbol(member)));
    const values = [...new Set(types)].filter((type) => !(type.flags & (TypeFlags.Null | TypeFlags.Undefined | TypeFlags.Never)));
    if (!values.length) continue;
    const families = [...new Set(values.map(familyOf))].sort();
    const isOptional = members.some((member) => member.flags & ts.SymbolFlags.Optional);
    fields[name] = {
      optional: isOptional || members.length < objects.length || types.some((type) => type.flags & TypeFlags.Undefined),
      nullable: types.some((type) => type.flags & TypeFlags.Null),
      families,
      fields: depth && values.length === 1 && families[0] === "an object" ? fieldsOf(values[0], depth - 1) : null,
    };
  }
  return fields;
}

const messages = {};
for (const file of files) {
  for (const statement of program.getSourceFile(file).statements) {
    const isType = ts.isTypeAliasDeclaration(statement) || ts.isInterfaceDeclaration(statement);
    if (!isType || statement.typeParameters) continue;
    for (const type of optionsOf(checker.getTypeAtLocation(statement.name))) {
      const [tag, data] = ["type", "data"].map((name) => type.getProperty(name));
      if (tag && data && checker.getTypeOfSymbol(tag).isStringLiteral()) {
        messages[checker.getTypeOfSymbol(tag).value] = fieldsOf(checker.getTypeOfSymbol(data), 1);
      }
    }
  }
}
const faults = files.flatMap((file) => program.getSemanticDiagnostics(program.getSourceFile(file)));
console.log(JSON.stringify({ messages, faults: faults.map((one) => ts.flattenDiagnosticMessageText(one.messageText, " ")) }));

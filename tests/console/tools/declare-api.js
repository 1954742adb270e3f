// Writes api.d.ts: the schema's types, as the namespace `Api` that the console's JSDoc names.

import { readFileSync, writeFileSync } from "node:fs";
import { buildSchema, isEnumType, isListType, isNonNullType, isScalarType } from "graphql";

const SCALARS = { Int: "number", Float: "number", Boolean: "boolean", Upload: "File" };

function written(type) {
  if (!isNonNullType(type)) return `${bare(type)} | null`;
  return bare(type.ofType);
}

function bare(type) {
  if (isListType(type)) return `(${written(type.ofType)})[]`;
  return isScalarType(type) ? (SCALARS[type.name] ?? "string") : type.name;
}

function declared(type) {
  if (isEnumType(type)) {
    return `type ${type.name} = ${type.getValues().map(({ name }) => `"${name}"`).join(" | ")};`;
  }
  const fields = Object.values(type.getFields()).map((each) => `${each.name}: ${written(each.type)};`);
  return `interface ${type.name} { ${fields.join(" ")} }`;
}

const schema = buildSchema(readFileSync("../../../schema.graphql", "utf8"));
const types = Object.values(schema.getTypeMap()).filter(
  (type) => !type.name.startsWith("__") && !isScalarType(type),
);
writeFileSync("api.d.ts", `declare namespace Api {\n${types.map(declared).join("\n")}\n}\n`);

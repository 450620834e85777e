import { expect, test } from "vitest";
import { toJSONSchema } from "zod";
import { createSchemas } from "./schema.ts";

test("the published JSON Schema is current", async () => {
  const schema = toJSONSchema(createSchemas().launchFile, { target: "draft-7", io: "input" });
  await expect(`${JSON.stringify(schema, undefined, 2)}\n`).toMatchFileSnapshot("../../launch-file.schema.json");
});

import { expect, test } from "vitest";
import { JUMPS_HEADER, jumpsHeader } from "./xorwow-jumps.ts";

test("XORWOW's table of jumps is the one computed; `npx vitest run scripts/xorwow --update` writes it", async () => {
  await expect(jumpsHeader()).toMatchFileSnapshot(`../${JUMPS_HEADER}`);
});

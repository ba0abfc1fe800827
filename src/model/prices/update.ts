/** `npm run update:prices [URL]` replaces the shipped table. It has a model a line, so that a diff shows what changed. */
import { writeFileSync } from "node:fs";
import { PRICES_URL } from "../settings.ts";
import { downloadTable } from "./download.ts";
import { SHIPPED_TABLE } from "./table.ts";

const { date, providers } = await downloadTable(process.argv[2] ?? PRICES_URL);
const source = "genai-prices, by Pydantic Services Inc., under the MIT License";
const text = JSON.stringify({ source, date: date.slice(0, 10), providers });
writeFileSync(SHIPPED_TABLE, `${text.replaceAll('{"id":', '\n{"id":')}\n`);

// What npm runs before it packs the program, and with --database before the tests.
import { setUp } from "./clone.js";

const { _PACOTE_NO_PREPARE_: fromGit, npm_config_global: global, npm_config_install_links: copies } = process.env;
if (fromGit && global === "true" && copies !== "true") {
  // npm would install a link to its temporary clone, and then delete the clone.
  console.error("prove: to install globally from a git URL, npm needs --install-links.");
  process.exit(2);
}

await setUp({ database: process.argv.includes("--database") });

import { Command } from "commander";

export const command = new Command("prove").description("Fills the sorrys in Lean 4 files.");

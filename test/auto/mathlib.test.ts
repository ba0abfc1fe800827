import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { deep, refute } from "../../src/auto/index.ts";
import { call } from "../../src/auto/problem.ts";
import { sharedLean, source } from "../support/lean.ts";
import { project } from "../support/toolchain.ts";
import { accepted, problem, SECONDS } from "./support.ts";

const lean = sharedLean();
const PROBLEMS = readFileSync(new URL("mathlib.lean", import.meta.url), "utf8");
const hasMathlib = project !== undefined && "mathlib" in (await lean.environment(source(""))).dependencies;

describe.skipIf(!hasMathlib)("with Mathlib, under `npm run test:toolchain`", () => {
  test.each([
    "linear",
    "square",
    "cubic",
    "three_variables",
    "fractions",
    "absolute",
    "cancellation",
    "complex",
    "modular",
    "casts",
    "defined",
    "functional",
    "coefficients",
    "recurrence",
    "telescoping",
    "long_product",
    "far_term",
    "long_period",
    "remainders",
    "predecessor",
    "sum_in_hypothesis",
    "described",
    "least",
    "integers",
    "digits",
    "primes",
    "eventually",
    "finite_fact",
    "infimum",
    "indexed",
    "member",
    "cardinality",
    "schur",
    "constrained",
    "radical_bound",
    "two_roots",
    "root_casts",
    "surds",
    "floor_root",
    "root_product",
    "cube_root",
    "exponents",
    "exponential_sum",
    "log_equation",
    "log_value",
    "log_bases",
    "angles",
    "tangent",
    "modulus",
    "nonnegative",
    "progression",
    "summed_terms",
    "second_order",
    "triangular",
    "weighted_powers",
    "bernoulli_like",
    "hyperbola",
    "two_squares",
    "dividing",
    "no_solution",
    "common_parts",
    "many_divisors",
    "valuation",
    "filtered",
    "real_roots",
    "unbounded",
    "many_squares",
    "few",
    "upper_infimum",
    "subset_witness",
    "all_subsets",
    "vanishing",
    "big_o",
    "unsigned",
    "floors",
    "unsigned_root",
    "product_bound",
    "tower",
    "least_given",
    "listed_set",
    "largest_subset",
    "counted_pairs",
    "counted_subtype",
    "first_found",
    "density",
    "quotient_limit",
    "little_o",
    "family",
    "tuple_witness",
    "bounded_series",
    "telescoping_logarithms",
    "telescoping_product",
    "known_angles",
    "ninths",
    "rising",
    "only_solution",
    "factored_prime",
    "prime_below_cube",
    "additive",
    "unit_step",
    "positive_naturals",
    "triangle",
    "many_absolutes",
    "logarithm_order",
    "floor_sum",
    "irrational_roots",
    "described_pairs",
    "minimum",
    "completed_squares",
    "exponents_modulo",
    "recurrence_bound",
    "sum_of_squares",
    "lowest_terms",
    "root_of_unity",
    "few_premises",
  ])("%s is proved", async (name) => {
    const { toolbox, at } = await problem(lean, PROBLEMS, name);
    expect(await accepted(lean, at, deep(toolbox, at, SECONDS))).toMatchObject({ assumes: [], holes: [] });
  });

  test.each([
    ["infinitely_many", true],
    ["eventually", true],
    ["infimum", false],
    ["functional", false],
    ["unbounded", false],
    ["vanishing", false],
  ])("%s is remote: %s", async (name, result) => {
    const { toolbox, at } = await problem(lean, PROBLEMS, name);
    expect(await call(toolbox, "remote", { ...at, seconds: SECONDS })).toMatchObject({ result });
  });

  test.each([
    "false_real",
    "false_rational",
    "false_complex",
    "false_modular",
    "false_function",
    "false_finset",
    "false_sum",
    "false_prime",
    "false_eventually",
  ])("%s is refuted", async (name) => {
    const { toolbox, at, negation } = await problem(lean, PROBLEMS, name);
    const found = await accepted(lean, { ...at, goal: negation }, refute(toolbox, at, negation, SECONDS));
    expect(found).toMatchObject({ assumes: [], holes: [] });
  });
});

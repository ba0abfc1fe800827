/** What the names of Lean and Mathlib call things. */

/** Each line has a name's words, then the phrases and symbols that people use for them. */
const TABLE = `
add: addition, plus, adding, +
add sum: sum, total
sum: summation, ∑, Σ
mul: multiplication, times, multiply, multiplying, multiplied, multiplicative, *
mul prod: product
prod: ∏, ×
sub: subtraction, subtract, subtracting, minus
sub sdiff diff: difference
sub neg: -
neg: negation, negative, opposite
div: division, divided, divide by, dividing, quotient, /
mod emod: remainder, modulo, %
modeq mod: congruent, congruence, ≡
dvd: divides, divide, divisible, divisibility, ∣
dvd divisors: divisor, factor of, multiple of
pow: power, exponent, exponentiation, raised, ^
sq pow: square, squared
sqrt: square root, √
three pow: cube, cubed
inv: inverse, reciprocal, ⁻¹
smul: scalar multiplication, •
abs natabs: absolute value, |
le: less than or equal, less or equal, greater than or equal, at most, at least, no more than, bounded by, ≤, <=, ≥, >=
le lt: inequality, bound, bounded
lt: less, smaller, greater, larger, bigger, exceeds, strictly less, <, >
eq: equal, equals, equality, =
ne: not equal, unequal, distinct, different, ≠
ne: nonzero
iff: if and only if, equivalent, exactly when, ↔
not: ¬, never, no
and: conjunction, ∧
or: disjunction, either, ∨
exists: there exists, there is, there are, existence, ∃
forall all: ∀
zero: 0
one: 1
two: 2
three: 3
succ: successor, plus one
pred: predecessor, minus one
pos: positive, positivity
nonneg: nonnegative, non negative
nonpos: nonpositive, non positive
const: constant
comm: swap the order, interchange, commutative, commutativity, commutes
assoc: associative, associativity
distrib: distributive, distributivity, distributes
trans: transitive, transitivity
refl: reflexive, reflexivity
irrefl: irreflexive
symm: symmetric, symmetry
antisymm: antisymmetric, antisymmetry
cancel: cancellation
mono monotone: monotone, monotonic, monotonicity, increasing
anti antitone: antitone, decreasing
inj injective: injective, injectivity, injection
surj surjective: surjective, surjection
bij bijective: bijective, bijection
ext: extensionality
self: itself
idem self: idempotent
induction rec: induction
nat: natural number, natural, ℕ
int: integer, ℤ
rat: rational number, rational, ℚ
real: real number, ℝ
complex: complex number, ℂ
bool: boolean
char: character
bitvec: bit vector
cast coe: cast, coercion, ↑
prime: prime number
coprime: relatively prime
gcd: greatest common divisor, greatest common factor
lcm: least common multiple
choose: binomial coefficient
factorial: !
fib: fibonacci
totient: phi, φ
log: logarithm
exp: exponential
ceil: ceiling, ⌈
floor: ⌊
min: minimum, smallest, least
max: maximum, largest, greatest
sup: supremum, ⊔
inf: infimum, ⊓
finset: finite set
range: first n
icc: closed interval
ioo: open interval
ico icc ioc: interval
card length size count: number of elements, number of, cardinality
length size card: length, size
mem: member, membership, belongs, ∈
mem getelem: element
subset: contained in, inclusion, ⊆
union: ∪
inter: intersection, ∩
compl: complement, ᶜ
empty nil: empty, ∅
nonempty: non empty
append: concatenation, concatenate, concatenating, ++
cons: prepend, ::
comp: composition, ∘
id: identity
perm: permutation
nodup: no duplicates, without duplicates, duplicate free
pairwise sorted: sorted
getelem get: index, indexing
head: first element
getlast last: last element
erase: remove, removing
ite if: if then else
tendsto: limit, converges, tends to
deriv: derivative
det: determinant
order orderof: order
equiv iso: isomorphism, equivalence
hom: homomorphism`;

/** By phrase, in lower case. */
export const NAME_WORDS = new Map(
  TABLE.trim()
    .split("\n")
    .flatMap((line) => {
      const [words = "", phrases = ""] = line.split(/: (.*)/);
      return phrases.split(", ").map((phrase) => [phrase.toLowerCase(), words.split(" ")] as const);
    }),
);

/** Words that say nothing about which lemma is meant. */
export const STOP_WORDS = new Set(
  `a an the of to is are be by in on at as it its for from with that this than then if when and any every each all some
   other has have we can under into given lemma theorem statement number numbers same which whose over also both`.split(
    /\s+/,
  ),
);

/** What the names of Lean and Mathlib call things. */

/** Each line has a name's words, then the phrases and symbols that people use for them. */
const TABLE = `
add: addition, plus, adding, added, +
add sum: sum, total
sum: summation, summing, series, ∑, Σ
mul: multiplication, times, multiply, multiplying, multiplied, multiplicative, *
mul prod: product
mul: constant factor, common multiplier, scale, scaling
mul dvd factors: factor
prod: ∏, ×
sub: subtraction, subtract, subtracting, minus
sub sdiff diff: difference
sub erase sdiff: take away, taking away, away
sub neg: -
neg: negation, negative, opposite, negate, negating, sign
div: division, divided, divide by, dividing, quotient, fraction, ratio, /
div den: denominator
div num: numerator
mod emod: remainder, modulo, %
modeq mod: congruent, congruence, ≡
dvd: divides, divide, divisible, divisibility, goes into, ∣
dvd divisors: divisor, factor of, multiple of, a multiple
pow: power, exponent, exponentiation, raise, raised, raising, ^
sq pow: square, squared, squaring
sqrt: square root, √
three pow: cube, cubed
inv: inverse, reciprocal, ⁻¹
smul: scalar multiplication, •
abs natabs: absolute value, |
le: less than or equal, less or equal, greater than or equal, at most, at least, no more than, no less than, no bigger, no larger, no greater, no smaller, does not exceed, never exceeds, bounded by, ≤, <=, ≥, >=
le lt: inequality, inequalities, bound, bounded, compare, comparison, above, below
lt le: less, smaller, greater, larger, bigger, fewer, more, longer, shorter, exceeds
lt: strictly less, <, >
eq: equal, equals, equality, equation, the same, =
ne: not equal, unequal, distinct, different, ≠
ne: nonzero
iff: if and only if, equivalent, exactly when, ↔
not: ¬, never, no
and: conjunction, ∧
or: disjunction, either, ∨
exists: there exists, there is, there are, existence, ∃
forall all: ∀
zero: 0, zeroth, vanish, vanishes
one: 1
two: 2
three: 3
succ: successor, plus one, next, consecutive
pred: predecessor, minus one
pos: positive, positivity
nonneg: nonnegative, non negative, not negative, never negative, cannot be negative
nonpos: nonpositive, non positive, not positive, never positive
const: constant
comm: swap the order, change the order, either order, any order, interchange, commutative, commutativity, commutes
assoc: associative, associativity
distrib add: multiply out, expand, bracket, parentheses
distrib: distributive, distributivity, distributes
trans: transitive, transitivity
refl: reflexive, reflexivity
irrefl: irreflexive
symm: symmetric, symmetry
antisymm: antisymmetric, antisymmetry
cancel: cancellation
mono monotone: monotone, monotonic, monotonicity, increasing, grows, goes up
anti antitone: antitone, decreasing, goes down
inj injective: injective, injectivity, injection, one - to - one, one to one
surj surjective: surjective, surjection, onto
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
coprime: relatively prime, no common factor, no common divisor, no factor
gcd: greatest common divisor, greatest common factor
lcm: least common multiple
choose: binomial coefficient
factorial: !
fib: fibonacci
totient: phi, φ
log: logarithm
exp: exponential
ceil: ceiling, round up, rounding up, ⌈
floor: round down, rounding down, integer part, ⌊
min: minimum, smallest, least, smaller of
max: maximum, largest, biggest, greatest, larger of
sup: supremum, ⊔
inf: infimum, ⊓
finset finite: finite set
finset: finite sum
range: first n
icc: closed interval
ioo: open interval
ico icc ioc: interval, between
card length size count: number of elements, number of, cardinality, how many
length size card: length, size, how long
mem: member, membership, belongs, ∈
mem getelem: element
subset: contained in, inclusion, ⊆
union: ∪
inter: intersection, ∩
compl: complement, ᶜ
empty nil: empty, ∅
nonempty: non empty
append: concatenation, concatenate, concatenating, ++
append join: join, joined, joining
cons: prepend, ::
comp: composition, ∘
id: identity
perm: permutation, rearrange, rearrangement, reorder
nodup: no duplicates, without duplicates, duplicate free
pairwise sorted: sorted
getelem get: index, indexing
head: first element
getlast last: last element
erase: remove, removing, delete, deleting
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
   other has have we can under into given lemma theorem statement number numbers same which whose over also both
   you your they their them one's what how where while so such but does do done did been being was were will would may must
   always ever just only still again back out up off together something anything everything thing things term terms
   side sides result results give gives giving get gets make makes making keep keeps stay stays leave leaves become becomes
   go goes pull pulling move moving change changes turn lie lies use using way whole part parts formula rule law fact`.split(
    /\s+/,
  ),
);

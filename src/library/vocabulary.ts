/** What the names of Lean and Mathlib call things. */

/**
 * Each line has a name's words, then the phrases and symbols that people use for them. Any one of the words will do, and
 * those in brackets are less likely. A phrase that says two things has `&` between them.
 */
const TABLE = `
add (sum): addition, plus, add, adding, added, translation, translate, shift, increment, +
add sum (tsum): sum, total, add up, adding up, summand
sum (tsum): summation, summing, summed, finite sum, partial sum, ∑, Σ
sum & sum: double sum
sum tsum summable: series, infinite sum, infinite series
add & distrib: additive, additivity
add & le: subadditive, triangle inequality
mul (smul prod): multiplication, times, multiply, multiplying, multiplied, *
mul & distrib: multiplicative
mul smul: constant factor, multiplier, constant multiple, scale, scaling, scaled
mul prod (smul): product
mul dvd (factors prod): factor
prod: finite product, ∏
prod sprod product: cartesian product, direct product, ×
prod pair: pair, ordered pair
two (mul): twice, double, doubling
two (div): half, halve, halving
sub (neg sdiff): subtraction, subtract, subtracting, subtracted
sub neg (sdiff): minus, -
sub sdiff (diff): difference
sdiff: set difference
tsub (nat): truncated
sub erase sdiff: take away, taking away, away
neg: negation, negative, opposite, negate, negating, additive inverse, minus sign
neg sign: sign
div: division, divided, divide by, divided by, dividing, dividing by, fraction, ratio, /
div quotient (quot): quotient
(div): over
div den: denominator
div num: numerator
mod: remainder, %
mod modeq zmod: modulo, mod, residue, modular
modeq (mod): congruent, congruence, ≡
dvd (div): divides, divide, divisible, divisibility, goes into, ∣
dvd divisors: divisor, factor of
dvd (mul smul): multiple
pow: power, raise, raised, raising, exponentiation, ^
pow (factorization exponent): exponent
rpow: real power, real exponent
zpow: integer power, integer exponent
sq: square, squared, squaring
sqrt: square root, √
root sqrt: root
pow & three: cube, cubed
inv (symm inverse): inverse, reciprocal, invert, inverting, inversion, one over, ⁻¹
unit invertible: invertible
smul: scalar, scalar multiplication, scalar multiple, acts, •
abs (norm): absolute value, |
norm abs: modulus, magnitude
le: less than or equal, less or equal, greater than or equal, at most, at least, no more than, no less than, no bigger, no larger, no greater, no smaller, not exceed, never exceeds, bounded by, weak inequality, ≤, <=, ≥, >=
icc ico ioc ioo le lt: between
lt le & length size card: longer, shorter, more elements, fewer elements
le lt: inequality, inequalities, compare, compared, comparison, above, below, estimate, dominated
le lt bdd bound bounded: bound, bounded
lt le: less, smaller, greater, larger, bigger, fewer, more, lower, higher, exceed
lt (strict): strict, strictly, strictly less, strictly greater, strict inequality, <, >
eq: equal, equality, equation, same, agree, coincide, identical, =
ne: not equal, unequal, distinct, different, differ, other than, ≠
ne & zero: nonzero, non zero, not zero, never zero, not vanish
iff: iff, if and only if, equivalent, exactly when, precisely when, just when, characterisation, characterization, means, ↔
(iff): criterion, only, only if
not (ne): ¬, not, non, fail, outside
(not ne le zero): never, no, no longer, cannot, without
(none nil not ne zero): nothing
and: conjunction, ∧
(and): and, both
or: disjunction, either, or, ∨
exists: there exists, there is, there are, existence, exist, ∃
(exists): some
exists find: witness
forall all: ∀, everywhere
zero: 0, zeroth, vanish, vanishes, kill, annihilate, origin
one: 1, unity
two: 2
three: 3
four: 4
succ: successor, plus one, next, consecutive, one more
pred: predecessor, previous, one less
pos: positive, positivity, strictly positive
nonneg: nonnegative, non negative, not negative, never negative, cannot be negative, at least zero
nonpos: nonpositive, non positive, not positive, never positive, at most zero
const: constant, fixed
comm (swap): swap, exchange, change the order, either order, any order, interchange, commutative, commutativity, commute
distrib comm: commute with, commutes with
assoc: associative, associativity, regroup
distrib assoc: bracket, parentheses
distrib: multiply out, expand, distributive, distributivity, distribute, split, pull out, pulled out, factor out, factors out, comes out
distrib mono invariant (map): preserve, respect, keep, compatible
invariant self comm: unchanged, not change, changes nothing, not depend, independent of, not affect, not matter, invariant
trans: transitive, transitivity
trans chain: chain
refl (self): reflexive, reflexivity
irrefl: irreflexive
symm comm: symmetric, symmetry
antisymm: antisymmetric, antisymmetry
cancel: cancellation, cancel, cancelled
self cancel: undo, undoes, back, recover
mono monotone (le): order preserving, preserves order, preserves the order, keeps the order, monotone, monotonic, monotonicity, increasing, nondecreasing, grow, goes up
anti antitone (le): order reversing, reverses order, reverses the order, antitone, decreasing, nonincreasing, goes down, shrink
le lt mono: increase
le lt anti: decrease
reverse (anti): reverse, reversal
flip swap (neg reverse): flip
inj injective: injective, injectivity, injection, inject, one to one
surj surjective: surjective, surjection
(surj surjective): onto
bij bijective equiv: bijective, bijection
ext: extensionality, determined by
unique (ext inj): unique, uniqueness, exactly one
self: itself, themselves, its own
idem self: idempotent
induction rec: induction
add succ (rec): recurrence, recursion
def (eq): definition, defined, unfold
nat: natural number, natural, ℕ
int: integer, whole number, ℤ
rat: rational number, rational, ℚ
real: real number, real line, ℝ
nnreal: nonnegative real
ennreal: extended nonnegative real
ereal ennreal: extended real
enat: extended natural
complex: complex number, ℂ
re: real part
im: imaginary part, imaginary
conj star: conjugate, conjugation, conjugated
arg (left right): argument
bool: boolean
char (tolist): character, characteristic
string: text
bitvec: bit vector
xor: exclusive or
(bitwise): bitwise
cast coe (ofreal): cast, coercion, coerce, convert, viewed as, regarded as, seen as, considered as, ↑
prime: prime number
factorization factors: prime factorization, prime factorisation, factorisation
prime & dvd factors (fac): prime factor, prime divisor
multiplicity factorization: multiplicity
geom geometric: geometric
padic valuation: valuation, adic
coprime: relatively prime, no common factor, no common divisor, no factor
gcd: greatest common divisor, greatest common factor, highest common factor
lcm: least common multiple, lowest common multiple
choose: binomial coefficient, binomial, number of ways
factorial: !
fib: fibonacci
totient: phi, φ, euler function
even odd: parity
log: logarithm, natural logarithm
exp: exponential
sin: sine
cos: cosine
tan tangent: tangent
pi: π
ceil: ceiling, round up, rounding up, rounded up, ⌈
floor: round down, rounding down, rounded down, integer part, ⌊
fract: fractional part
min inf (least find): minimum, smallest, least, smaller of
max sup (greatest): maximum, largest, biggest, greatest, larger of
sup (lub): supremum, suprema, least upper bound, ⊔, ⨆
inf inter: meet
limsup: limit superior, upper limit
liminf: limit inferior, lower limit
inf (glb): infimum, infima, greatest lower bound, ⊓, ⨅
sup append (join): join
bot: bottom, ⊥
top: ⊤
top (infinite): infinity, ∞
bot (subsingleton trivial): trivial
univ top: whole space, whole set, universal set, entire, everything
finset finite: finite set
fintype finite: finite type
finite finset fintype: finite, finitely many
infinite: infinitely many
set (finset): set
range take (id): first n
range le: up to
icc rcc: closed interval, inclusive
ioo: open interval
ico ioc rco roc: half open interval, half open
icc ico ioc ioo: interval
card length size count: number of elements, number of, cardinality, how many, many elements, count
length size card: length, size, how long
mem: member, membership, belong, lies in, lie in, occur, appear, ∈
mem (getelem card): element
(getelem mem): entry, entries, item
subset (le mem): subset, contained, inclusion, included, superset, inside, part of, ⊆
mem subset (contains le): contain
disjoint (not): miss, avoid, no overlap, nothing in common
(antisymm symm comm): each other, one another, mutually
ssubset: proper subset, strict subset, ⊂
ne lt (top proper): proper
powerset: power set
singleton (one): one element, single element, single point, one point
single: one term, single term
(mem): point
union: ∪, ⋃
inter: intersection, intersect, ∩, ⋂
(iunion iinter): family, arbitrary, indexed
compl (not): complement, ᶜ
empty nil (bot none): empty, ∅
nonempty (nil): inhabited, non empty, not empty
image map (range): image
range exists: attained, achieved
preimage comap: preimage, inverse image, pullback
map: pushforward, mapping
(map fun): function
(map fun hashmap): map
(apply map): apply, applying, applied, send
eval (apply): evaluate, evaluation, substitute, plug
fiber fiberwise: fibre, fiber
append: concatenation, concatenate, joined, joining, followed by, ++
cons (append): prepend
cons: in front, to the front, at the front, ::
comp: composition, compose, composite, ∘
id (one): identity
one (id): identity element, neutral element
one id: the identity
id: identity function, identity map, the identity function, the identity map
perm: permutation, rearrange, rearrangement, reorder
nodup: no duplicates, without duplicates, duplicate free, no repeats, no repetition
pairwise sorted sort: sorted
(getelem get idx index): index, indexing, indices, position
(getelem get): cell, slot
getelem get (lookup find): look up, looking up, lookup, read, reading, access, fetch, retrieve
set (insert modify update): write, written, writing, overwrite, store, assign
set update (insert modify): update, replace
hashmap (key): hash map, hash table, dictionary
hashset: hash set
(hashmap key mem contains): key
getd (default fallback): default, fallback, falls back
some issome mem contains: present
none not (isnone false): absent, missing
option (some): optional
(filter find all any countp): predicate, test, condition, satisfy, satisfies, satisfying, pass, passes, match, matching
filter: keep only, keeping only, select
find (findidx idxof): search, searching
foldl foldr fold: fold, accumulate, reduce
foldl: left fold, fold left
foldr: right fold, fold right
forin: for loop, loop
drop: skip, skipping
extract slice (take drop): slice, subarray, segment
push concat (append): at the end, to the end
replicate: copies
zip: pair up, pairing up, paired
flatten (flatmap): list of lists, nested list
count (countp): occurrence, occurrences, number of times, how often
getelem & le length size: past the end, out of bounds, out of range
(lt length size): in bounds, valid index
shiftleft: shift left, shifting left, left shift
shiftright ushiftright (sshiftright): shift right, shifting right, right shift
and (land): mask, masking, bitwise and
or (lor): bitwise or
allones: all ones
bit testbit getlsbd (getelem): bit
uint8 (byte): byte
tonat (uint): unsigned, unsigned value
toint (int): signed, signed value
(mod tonat overflow): wrap, wraps around
head: first element, first entry, first item
getlast last (succ): last, last element, last entry, last item
(left fst head take): first
(right snd): second
(drop tail): rest, remaining
(apply fst snd pi prod): coordinate, component
erase sdiff (drop): remove, delete, discard, omit, left out, leave out
ite if: if then else, conditional
tendsto (lim): limit, tend, approach, goes to
tendsto summable hassum (lim): converge, convergent, convergence
nhds: neighbourhood, neighborhood, near
eventually: sufficiently large, large enough
frequently: infinitely often
t2: hausdorff space, separated
dist: distance
diam: diameter
ball: open ball
(ball sphere): radius, centre, center
connected preconnected: connected
deriv derivative: derivative, differentiate, differentiating, differentiation
contdiff: smooth, continuously differentiable
inner: inner product
dotproduct: dot product
tmul tensor: tensor product
orthogonal: perpendicular
det: determinant
finrank rank (dim): dimension
span closure adjoin (generate): generated, generate
fg finite: finitely generated
ker: kernel
coeff: coefficient
x: indeterminate, variable
adj: adjacent, adjacency
graph: vertex, vertices
order orderof (le lt): order
(le lt order): ordered
iterate (pow): iterate, repeatedly
iterate replicate (pow): repeated, repeat
equiv iso: isomorphism, isomorphic, equivalence
hom (map): homomorphism, morphism
end linear hom: endomorphism
subsingleton: at most one element
nontrivial: non trivial
factorial & desc: falling factorial
factorial & asc: rising factorial
comm: abelian`;

/** One thing that a phrase says. */
export interface Sense {
  usual: string[];
  lesser: string[];
}

function senseOf(text: string): Sense {
  const [usual = [], lesser = []] = text.split("(").map((words) => words.match(/\w+/g) ?? []);
  return { usual, lesser };
}

/** By phrase, in lower case. */
export const SENSES = new Map(
  TABLE.trim()
    .split("\n")
    .flatMap((line) => {
      const [senses = "", phrases = ""] = line.split(/: (.*)/);
      return phrases.split(", ").map((phrase) => [phrase.toLowerCase(), senses.split("&").map(senseOf)] as const);
    }),
);

/** Each line has a word of names, then those that stand for it in some types. */
const VARIANT_TABLE = `
pow: zpow rpow npow cpow
sub: tsub vsub
div: ediv tdiv fdiv
mod: emod tmod fmod
smul: nsmul zsmul
card: ncard encard
dist: edist nndist
norm: nnnorm enorm
deriv: fderiv
multiplicity: emultiplicity
diam: ediam
sum: finsum
prod: finprod tprod
subset: ssubset
le: ge
lt: gt`;

export const PLAIN_WORDS = new Map(
  VARIANT_TABLE.trim()
    .split("\n")
    .flatMap((line) => {
      const [plain = "", ...variants] = line.split(/:? /);
      return variants.map((variant) => [variant, plain] as const);
    }),
);

/** Words that say nothing about which lemma is meant. */
export const STOP_WORDS = new Set(
  `a an the of to is are be by in on at as it its for from with that this than then if when any every each all
   other others another has have we can under into given lemma theorem statement number numbers which whose also
   you your they their them what how where while so such but does do done did been being was were will would may must
   always ever just still again out up off together something anything thing things term terms value values
   side sides result results give gives giving get gets make makes making stay stays leave leaves become becomes
   go goes pull pulling move moving change changes turn lie lies use using way whole part parts formula rule law fact
   hold holds compute computed works quantity quantities object objects taking return returns yield yields imply implies type types common property exactly along around`.split(
    /\s+/,
  ),
);

import Prove.Auto.Moves.Cases
import Prove.Auto.Moves.Colouring
import Prove.Auto.Moves.Combination
import Prove.Auto.Moves.Congruence
import Prove.Auto.Moves.Divisibility
import Prove.Auto.Moves.Facts
import Prove.Auto.Moves.Induction
import Prove.Auto.Moves.Logic
import Prove.Auto.Moves.Nonlinear
import Prove.Auto.Moves.Residues
import Prove.Auto.Moves.Rewriting
import Prove.Auto.Moves.Witness

namespace Prove.Auto

/-- The rules that need no lemma. Among moves of one cost, those of an earlier rule go first. -/
def rules : Array Rule := #[specialization, congruence, colouring, instantiation, products, divisibility,
  coprimality, citation, quotients, shift, witnesses, combinations, enumeration, periodicInduction, induction,
  arithmeticFacts, connectives, caseAnalysis, branching, residues, higherProducts, simplification,
  threshold (likely := true), threshold (likely := false)]

end Prove.Auto

import Prove.Auto.Engine.Neighbours
import Prove.Auto.Lemmas.Equations
import Prove.Auto.Lemmas.Generalize
import Prove.Auto.Lemmas.Invariant
import Prove.Auto.Lemmas.Remainder

/-! The method `discover`: the search, with moves that conjecture lemmas. -/

namespace Prove.Auto.Discover

def discover (request : GoalRequest) : AutoM (Option Found) := do
  search (rules ++ (← equationRules) ++ #[invariants, remainders, generalizations]) request (long := true)

def methods : List Method := [method "discover" discover]

end Prove.Auto.Discover

import Prove.Auto.Engine.Premises
import Prove.Auto.Lemmas.Accumulators
import Prove.Auto.Lemmas.Contracts
import Prove.Auto.Lemmas.Equations
import Prove.Auto.Lemmas.Generalize
import Prove.Auto.Lemmas.Invariant
import Prove.Auto.Lemmas.Remainder
import Prove.Auto.Strategy

/-! The method `discover`: the search, with moves that conjecture lemmas. -/

namespace Prove.Auto.Discover

def discover (request : GoalRequest) : AutoM (Option Found) := do
  let strategy ← strategy
  let rules := strategy.rules ++ #[accumulators] ++ (← equationRules)
    ++ #[← contracts, foldContracts, invariants, remainders, generalizations]
  search { strategy with rules } request (long := true)

def methods : List Method := [searchMethod "discover" discover]

end Prove.Auto.Discover

import Prove.Auto.Engine.Premises
import Prove.Auto.Lemmas.Accumulators
import Prove.Auto.Lemmas.Equations
import Prove.Auto.Lemmas.Fuel
import Prove.Auto.Lemmas.Generalize
import Prove.Auto.Lemmas.Invariant
import Prove.Auto.Lemmas.Models
import Prove.Auto.Lemmas.Remainder
import Prove.Auto.Lemmas.SameValues
import Prove.Auto.Strategy

/-! The method `discover`: the search, with moves that conjecture lemmas. -/

namespace Prove.Auto.Discover

def strategy : AutoM Strategy := do
  let plain ← Auto.strategy
  let conjecturing := #[sameValues, ← contracts] ++ (← equationRules) ++ #[invariants, remainders, generalizations]
  return { plain with rules := #[models, spareFuel, accumulators] ++ plain.rules ++ conjecturing }

def methods : List Method := [searchMethod "discover" fun request => do search (← strategy) request (long := true)]

end Prove.Auto.Discover

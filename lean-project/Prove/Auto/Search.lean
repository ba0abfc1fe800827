import Prove.Auto.Engine.Premises
import Prove.Auto.Strategy

/-! The method `search`: proofs from tactics, induction, case splits and witnesses. -/

namespace Prove.Auto.Search

def methods : List Method :=
  [method "search" fun request => do search (← strategy) request (long := !param request "quick" false)]

end Prove.Auto.Search

import Prove.Auto.Engine.Premises
import Prove.Auto.Strategy

/-! The methods `search`, for proofs from tactics, induction, case splits and witnesses, and `remote`. -/

namespace Prove.Auto.Search

def methods : List Method :=
  [searchMethod "search" fun request => do search (← strategy) request (long := !param request "quick" false),
    method "remote" (isRemote ·.goal)]

end Prove.Auto.Search

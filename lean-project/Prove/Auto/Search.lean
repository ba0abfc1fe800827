import Prove.Auto.Engine.Neighbours

/-! The method `search`: proofs from tactics, induction, case splits and witnesses. -/

namespace Prove.Auto.Search

def methods : List Method :=
  [method "search" fun request => search rules request (long := !param request "quick" false)]

end Prove.Auto.Search

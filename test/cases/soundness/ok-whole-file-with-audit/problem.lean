import Lean

open List

namespace Queue
section Basic
variable {α : Type} (xs : List α)

def enqueue (x : α) : List α := xs ++ [x]

theorem enqueue_size (x : α) : (enqueue xs x).length = xs.length + 1 := by
  sorry

end Basic
end Queue

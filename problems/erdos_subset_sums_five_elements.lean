/-- The sums of all `2 ^ length` sublists, with repetitions. -/
def subsetSums : List Nat → List Nat
  | [] => [0]
  | a :: l => subsetSums l ++ (subsetSums l).map (a + ·)

/-- The 32 subsets of {6, 9, 11, 12, 13} have distinct sums, so five elements need not reach 16.
This is one example for Erdős's distinct subset sums problem (erdosproblems.com/1). No minimality
and no bound for larger sets is claimed. -/
theorem erdos_subset_sums_five_elements : (subsetSums [6, 9, 11, 12, 13]).Nodup := by sorry

macro "exercise " n:ident " : " t:term " := " p:term : command => `(theorem $n : $t := $p)

exercise two : ∀ n : Nat, n < n + 2 := sorry

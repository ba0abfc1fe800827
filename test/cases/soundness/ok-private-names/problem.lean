namespace Vault

private def fee (n : Nat) : Nat := n / 10 + 1

private theorem fee_bounded (n : Nat) : fee n ≤ n + 1 := by
  sorry

end Vault

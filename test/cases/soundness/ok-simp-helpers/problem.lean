inductive Twig where
  | bud
  | fork (l r : Twig)

def Twig.flip : Twig → Twig
  | .bud => .bud
  | .fork l r => .fork r.flip l.flip

theorem twig_four_flips (t : Twig) : t.flip.flip.flip.flip = t := by
  sorry

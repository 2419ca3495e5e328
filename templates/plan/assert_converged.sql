SELECT {{fail (printf "%s || CAST(unsettled AS VARCHAR) || %s" (literal (printf "the graph of %s did not converge in %d loops: " .ID .Loops)) (literal " key values are unsettled. Nothing was published; compile with a larger --loops."))}}
FROM (
  {{indent 2 .Check}}
)
WHERE unsettled > 0

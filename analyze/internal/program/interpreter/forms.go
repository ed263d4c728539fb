package interpreter

// ListVariables lists the environment's names. It works in every shell, and unlike cut it shows no second line of a value.
const ListVariables = "awk 'BEGIN { for (name in ENVIRON) print name }'"

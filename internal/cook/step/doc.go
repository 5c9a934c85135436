// Package step keeps the results of pure steps under a hash of all that they read.
//
// A step is a function and a [Key]. [Run] returns the result that a [Store] has under that key, and otherwise calls the function and
// stores what it gives. Nothing is ever invalidated: other inputs give another key. There is no scheduler either. A step that needs
// another runs it, and finds it done if some core, process or machine has come first.
//
// A result is a small value, which Run loads, and data of any size, of which a reader takes the [Span]s that it needs. Each span has
// a hash. A step that puts those hashes into its key, and not the keys of the steps that made them, is reused even when those steps
// had to run again but gave the same bytes. This is the early cutoff of Mokhov, Mitchell and Peyton Jones (Build Systems à la Carte, 2018).
package step

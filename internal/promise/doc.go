// Package promise holds the project to the names that it has released. Only tests import it.
//
// Other people's programs and scripts use our Go names, commands, flags, settings and report fields. Our own tests do
// not notice a rename, because they are renamed along with it. So each of those names is also a line in a list, in
// this folder, and [Keep] fails when the code no longer yields that line.
//
// `make promise` adds new names to the lists. Nothing removes one.
package promise

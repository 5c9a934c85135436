// Package step keeps the results of pure steps under a hash of all that they read.
package step

// Package textio reads text files as people save them.
//
// A file that has been through Notepad, PowerShell or a spreadsheet looks the same to its owner and different to a
// program: a byte-order mark, UTF-16, CRLF, semicolons, decimal commas, a title above the header. The obvious answer
// is to demand clean input, which fails with messages such as "no column t" about a file that plainly has one. The
// next answer, to guess, fails silently: 1,234 is either of two numbers.
//
// So [NewReader] and [Table] take every form that has one meaning, and where a form has two they stop and name the
// file, the line and the cure.
package textio

# Built into the program, and served from /.
console_files =

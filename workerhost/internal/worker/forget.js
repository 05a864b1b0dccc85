// goja holds on to the last string whose property was read, however large. This makes it the empty one.
"".length;

# The C++ rules of the project, and the scripts that set up, test, lint and package it.

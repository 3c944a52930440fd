"""What runs on the host: compilers, emulators and the command under test."""

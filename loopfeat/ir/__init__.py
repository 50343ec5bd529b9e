"""The typed form of a C program that every analysis reads."""

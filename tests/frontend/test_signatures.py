"""A function is the C library's only if the program declares and calls it as the library does."""

import pytest
from support import loops_of

LOOP = "int a[9], *p[9]; double d[9];\n{}\nvoid f(void) {{ for (int i = 0; i < 8; i++) {{ {} }} }}"


def is_free(declaration, body):
    (row,) = loops_of(LOOP.format(declaration, body)).values()
    return row["data_dependence_free"]


@pytest.mark.parametrize(
    ("declaration", "body"),
    [
        ("double y1(double);", "d[i] = y1(i);"),
        ("double y1();", "d[i] = y1(1.0 * i);"),
        ("int ffs(int);", "a[i] = ffs(i);"),
        ("char *malloc();", "p[i] = (int *)malloc(4);"),
        ("void *memset(void *, int, unsigned long);", "memset(a + i, 0, 4);"),
        ("double frexp(double, int *);", "d[i] = frexp(d[i], a + i);"),
    ],
)
def test_the_librarys_signature_is_trusted(declaration, body):
    assert is_free(declaration, body)


@pytest.mark.parametrize(
    ("declaration", "body"),
    [
        ("void y1(double);", "y1(i);"),
        ("void y1(double); void y1();", "y1(i);"),
        ("double y1();", "y1(a + i);"),
        ("double y1();", "y1(1.0, 2.0);"),
        ("long ffs(long);", "a[i] = ffs(i);"),
        ("int *valloc(int);", "*valloc(0) += i;"),
        ("void htons(int);", "htons(i);"),
        ("double frexp(double, long *);", "long e; frexp(d[i], &e);"),
    ],
)
def test_any_other_signature_is_the_programs_own(declaration, body):
    assert not is_free(declaration, body)


def test_a_function_declared_by_hand_and_called_by_pointer_still_moves_a_table():
    source = """void *realloc(void *, unsigned long), *malloc(unsigned long);
    int block[9];
    void f(void) {
      void *(*grow)(void *, unsigned long) = realloc;
      int **table = malloc(16);
      table[0] = block;
      int *row = ((int **)grow(table, 32))[0];
      for (int i = 0; i < 8; i++) row[i + 1] = block[i];
    }"""
    (row,) = loops_of(source).values()
    assert not row["data_dependence_free"]

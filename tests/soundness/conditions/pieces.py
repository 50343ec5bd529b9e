"""Loop headers and statements that every family of kernels draws on."""


def header(k, index, count):
    """Mostly from 0 up to `count`. The index is never negative."""
    type_ = k.pick("unsigned", "size_t") if k.is_unsigned else k.pick("int", "int", "int", "long")
    ways = [f"{index} = 0; {index} < {count}; {index}++"] * 8 + [
        f"{index} = 1; {index} <= {count}; ++{index}",
        f"{index} = 1; {index} < {count} + 1; {index}++",
        f"{index} = 0; {index} <= {count}; {index}++",
        f"{index} = 0; {index} < 2 * {count}; {index} += 2",
        f"{index} = 0; {index} != {count}; {index}++",
        f"{index} = {count}; {index} > 0; {index}--",
    ]
    if not k.is_unsigned:
        ways.append(f"{index} = {count} - 1; {index} >= 0; {index}--")
    if k.maybe(0.15):
        k.opening.append(f"{type_} {index};")
        return f"for ({k.pick(*ways)})"
    return f"for ({type_} {k.pick(*ways)})"


def plain(index, count):
    return f"for (int {index} = 0; {index} < {count}; {index}++)"


def nest(*lines):
    """Each line but the last opens a block."""
    return " {\n".join(lines) + "\n}" * (len(lines) - 1)


def plus(k, text, *amounts):
    amount = k.pick(*(amounts or (0, 0, 0, 1, 2, -1)))
    amount = abs(amount) if k.is_unsigned else amount
    return f"{text} {'+-'[amount < 0]} {abs(amount)}" if amount else text


def store(k, target, source=None, value="i + 1"):
    """A statement whose result shows the order of any two that meet."""
    value = f"{source} / 2 + {value}" if source else value
    ways = [
        *[f"{target} = {value};"] * 3,
        *[f"{target} += {value};"] * 2,
        f"{target} = {target} / 2 + {value};",
        f"{{ {k.element} t = {value}; {target} = t; }}",
        f"if (i != 1) {target} = {value};",
    ]
    if k.maybe(0.08):
        name = f"put{len(k.definitions)}{k.suffix}"
        head = f"static void {name}({k.element} *to, {k.element} value)"
        k.definitions.append(f"{head} {{ *to = *to / 2 + value; }}")
        return f"{name}(&{target}, {value});"
    return k.pick(*ways)


def beside(k):
    """Something more for the outermost body, which needs a clause or a premise of its own."""
    if k.maybe(0.7):
        return ""
    match k.pick("sum", "sum", "private", "maximum", "flag", "assert", "exit", "chain", "steps"):
        case "sum":
            return f"{k.local('long', 'sum', 0)} += i;\n"
        case "private":
            return f"{k.local('long', 'last', 0)} = 3 * i;\n"
        case "maximum":
            return f"if ((int)i % 3 > {k.local('int', 'most', 0)}) most = (int)i % 3;\n"
        case "flag":
            return f"if (i == 2) {k.local('int', 'found', 0)} = 1;\n"
        case "assert":
            return "assert(i != 99);\n"
        case "exit":
            return 'if (i == 99) die("far");\n'
        case "steps":
            return f"{k.local('int', 'steps', 0)} += 2;\n"
    return f"{k.local('unsigned', 'hash', 1)} = hash * 3 + i;\n"

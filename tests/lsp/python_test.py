"""Kernels in Python files, and in the cells of a notebook."""
from features_test import applied
from kit import Case, is_clean, kernel, messages

SCRIPT = f"""import cupy
𠮷 = 1; first = cupy.RawKernel(r'''{kernel("float gain = 2; *x = gian;")}''', "k")
second = cupy.RawKernel('''{kernel("*x = 1;")}''', "k")
title = "a − b"
"""


class Python(Case):
    def test_an_error_is_marked_and_fixed_within_the_literal(self):
        client = self.start()
        client.open("sim.py", SCRIPT)
        [error] = [one for one in client.saying("sim.py", "did you mean") if one["severity"] == 1]
        self.assertEqual(error["range"], client.span("sim.py", "gian"))
        [action] = client.ask("codeAction", "sim.py", range=error["range"], context={"diagnostics": []})
        self.assertEqual(applied(client, "sim.py", *action["edit"]["changes"].values()),
                         SCRIPT.replace("gian", "gain"))
        self.assertIsNone(client.ask("hover", "sim.py", position=error["range"]["start"]))
        client.replace("sim.py", "gian", "gain")
        client.diagnostics("sim.py", is_clean)
        client.replace("sim.py", '"k")\ntitle', '"kk")\ntitle')
        self.assertEqual(messages(client.saying("sim.py", "kk")),
                         ["the source has no kernel 'kk'; did you mean 'k'?"])
        client.replace("sim.py", "title =", "title (")
        client.diagnostics("sim.py", is_clean)

    def test_fix_all_leaves_the_rest_of_the_file(self):
        client = self.start()
        client.open("sim.py", SCRIPT.replace("*x = 1", "*x = 2 − 1"))
        [action] = client.ask("codeAction", "sim.py", range=client.span("sim.py", "import"),
                              context={"diagnostics": [], "only": ["source.fixAll"]})
        self.assertEqual(applied(client, "sim.py", *action["edit"]["changes"].values()),
                         SCRIPT.replace("*x = 1", "*x = 2 - 1"))

    def test_an_option_of_the_call_is_followed(self):
        client = self.start()
        source = kernel("*x = 1;", "#include <elsewhere.h>\n")
        client.open("sim.py", f"import cupy\ncupy.RawKernel({source!r}, 'k', jitify=False)")
        client.saying("sim.py", "elsewhere.h")
        client.replace("sim.py", "False", "True")
        client.diagnostics("sim.py", is_clean)

    def test_a_header_is_followed(self):
        self.write("gain.h", "#define GAIN 1\n")
        client = self.start()
        source = kernel("*x = GAIN;", '#include "gain.h"\n')
        client.open("sim.py", f"import cupy\ncupy.RawKernel({source!r}, 'k', ('-I.',))")
        client.diagnostics("sim.py", is_clean)
        self.write("gain.h", "\n")
        client.saying("sim.py", "GAIN")

    def test_cells_know_of_each_other(self):
        client = self.start()
        cell = client.uri("n.ipynb").replace("file://", "vscode-notebook-cell:")
        a, b, c, d = (f"{cell}#{name}" for name in "abcd")
        client.open(a, f"S = '''{kernel('*x = N;')}'''")
        client.open(b, "%time k = cp.zeros(1)\nk = cp.RawKernel(S, 'k', ())")
        client.open(c, "import cupy as cp")
        self.assertEqual([one["range"] for one in client.saying(a, '"N"')], [client.span(a, "N")])
        client.replace(b, "())", "('-DN=1',))")
        client.diagnostics(a, is_clean)
        client.open(d, "%%cuda m\n" + kernel("*x = typo;"))
        self.assertEqual([one["range"] for one in client.saying(d, "typo")], [client.span(d, "typo")])

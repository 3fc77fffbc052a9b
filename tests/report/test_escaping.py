import ecfast

NAME = "=SUM(A1) <b>&</b> $\\bad{$ 100%_ \x1b[2J */"


def test_a_curves_name_is_only_ever_text():
    curve = ecfast.curve(ecfast.curve("glv174").to_dict() | {"name": NAME, "desc": NAME})
    table = ecfast.cost.compare([curve, "glv174"], methods="naf")
    assert "&lt;b&gt;&amp;" in table.to_html()
    assert "'=SUM" in table.to_csv()
    assert r"\$\textbackslash{}bad\{\$ 100\%\_" in table.to_latex()
    assert r"\<b\>\&\</b\>" in table.to_markdown()
    assert all("<b>" not in each._repr_html_() for each in (curve, curve.generator))
    assert "\x1b" not in repr(table)
    assert table.image("svg").startswith(b"<?xml")
    assert curve.kernel().source == ecfast.curve("glv174").kernel().source

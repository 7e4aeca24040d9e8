"""The quadratic formula in the four notations."""

NOTATIONS = {
    "latex": r"x=\frac{-b\pm\sqrt{b^2-4ac}}{2a}",
    "typed": "x = (-b ± sqrt(b^2-4ac))/(2a)",
    "presentation": (
        "<math><mi>x</mi><mo>=</mo><mfrac><mrow><mo>-</mo><mi>b</mi><mo>&PlusMinus;</mo><msqrt>"
        "<msup><mi>b</mi><mn>2</mn></msup><mo>-</mo><mn>4</mn><mi>a</mi><mi>c</mi></msqrt></mrow>"
        "<mrow><mn>2</mn><mi>a</mi></mrow></mfrac></math>"
    ),
    "content": (
        "<math><apply><eq/><ci>x</ci><apply><divide/><apply><csymbol>plusminus</csymbol>"
        "<apply><minus/><ci>b</ci></apply><apply><root/><apply><minus/>"
        "<apply><power/><ci>b</ci><cn>2</cn></apply><apply><times/><cn>4</cn><ci>a</ci><ci>c</ci></apply>"
        "</apply></apply></apply><apply><times/><cn>2</cn><ci>a</ci></apply></apply></apply></math>"
    ),
}

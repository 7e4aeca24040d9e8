from functools import partial
from random import Random

from tqdm import tqdm

from training.fitting import fit, options
from training.layout import network
from training.layout.crops import batch_of, scaled_copies
from training.layout.material import Page
from training.layout.pages import gather_pages, real_figures


def main() -> None:
    arguments = options("layout", steps=18_000).parse_args()
    random = Random(arguments.seed)
    pages = gather_pages(arguments.runs, arguments.seed, quick=arguments.quick)
    if not arguments.quick:
        pages += [Page(file, [], []) for file in real_figures(arguments.runs, 200, random)]
    scaled = [copy for page in tqdm(pages, "scaling", mininterval=2) for copy in scaled_copies(page, random)]
    fit(network.build, network.loss, partial(batch_of, scaled), arguments.runs / "layout", arguments)


main()

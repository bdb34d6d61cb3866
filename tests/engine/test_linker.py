"""The linker joins ES modules into one, or names the file that it cannot join."""

import json
import shutil
import subprocess

import pytest

from chalkstep.engine import bundle
from chalkstep.engine.linker import LinkError, link


def linked(folder, **modules):
    for name, code in modules.items():
        (folder / f"{name}.js").write_text(code, "utf-8")
    return link(folder / "main.js")


@pytest.mark.skipif(not shutil.which("node"), reason="runs the result with Node.js")
def test_modules_run_once_in_order_and_keep_their_own_names(tmp_path):
    script = linked(
        tmp_path,
        log='export const log = ["log"];',
        left="""import { log } from "./log.js";
const own = "left";
log.push(own);
/** @returns {string} */
export async function name() { return own; }""",
        right=f"""import {{ log }} from "../{tmp_path.name}/log.js";
const own = "right";
log.push(own);
export class Tag {{ text = "</script>"; }}
export function* name() {{ yield own; }} // The file ends in a comment.""",
        main="""import { name } from "./left.js";
import {
  name as names,
  Tag,
} from "./right.js";
import { log } from "./log.js";
export default async function main() { return [log, await name(), ...names(), new Tag().text]; }
""",
    )
    assert "</script" not in script and "@returns" not in script and "export default" in script
    program = f"{script}console.log(JSON.stringify(await main()));"
    printed = subprocess.check_output(["node", "--input-type=module"], input=program, text=True)
    assert json.loads(printed) == [["log", "left", "right"], "left", "right", "</script>"]


@pytest.mark.parametrize(
    ("other", "message"),
    [
        ('import { b } from "./main.js";', r"cycle: .*main.js → .*other.js → .*main.js"),
        ('import { b } from "./gone.js";', r"other.js imports ./gone.js, which does not exist"),
        ("export const b = 1, a = 2;", r"main.js imports a, which other.js does not export"),
        ('import * as all from "./main.js";', r"other.js .* not understand: import \* as all"),
        ('import { b } from "package";', r"other.js .* not understand: import \{ b \}"),
        ("export let a = 1;", r"other.js .* not understand: export let a"),
        ("const a = 1;\nexport { a };", r"other.js .* not understand: export \{ a \}"),
    ],
)
def test_what_cannot_be_joined_is_named(tmp_path, other, message):
    with pytest.raises(LinkError, match=message):
        linked(tmp_path, main='import { a } from "./other.js";', other=other)


def test_every_script_of_the_product_can_be_joined_and_put_in_a_page():
    for path in bundle.PLAYER.parent.rglob("*.js"):
        # After this, an HTML parser may pass over the tag that ends the script.
        assert "<!--" not in link(path), path

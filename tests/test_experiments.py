"""`eval` and `train`, on small made-up data sets."""

import json

import pytest

from builders import labelled_papers
from citance import FileError, experiments
from citance.evaluation.scisumm import read_topics
from citance.evaluation.stance_data import read_stance_topics


@pytest.fixture
def scisumm(write, tmp_path):
    for labelled in labelled_papers():
        name = labelled.paper.id
        sentences = "".join(f'<S sid="{s.n}">{s.text}</S>' for s in labelled.sentences)
        write(f"set/{name}/Reference_XML/{name}.xml", f"<PAPER>{sentences}</PAPER>")
        rows = (
            f"Citance Number: {n} | Reference Article: {name}.xml | Citing Article: C{n}.xml | "
            f'Citation Text: <S sid="1">{c.query.text} a | b</S> | Reference Offset: [{min(c.relevant)}\'] | '
            f"Reference Text: <S>x</S> | Discourse Facet: {('Results_Citation', 'Method citation')[n % 2]} |\n\n"
            for n, c in enumerate(labelled.citances)
        )
        write(f"set/{name}/annotation/{name}.ann.txt", "".join(rows))
    return tmp_path / "set"


def test_annotations_are_read_with_their_flaws(scisumm):
    citance = read_topics(scisumm)[0].labelled.citances[0]
    original = labelled_papers()[0].citances[0]
    assert (citance.query.text, citance.answers) == (f"{original.query.text} a | b", original.answers)
    assert citance.facets == (frozenset({"result"}),)


def test_eval_link_writes_runs_that_score_the_same_when_read_back(cli, scisumm, tmp_path):
    out = tmp_path / "out"
    arguments = ("eval", "link", scisumm, "-k", "2", "--format", "jsonl")
    (own,) = cli(*arguments, "--method", "bm25", "--facets", "always-method", "--output", out).rows
    assert (own["precision"], own["recall"], own["facet_micro_f1"]) == (0.5, 1, 0.5)
    trec, task = cli(
        *arguments, "--run", out / "runs/bm25.trec", "--run", out / "task/bm25+always-method"
    ).rows
    assert trec["f1"] == task["f1"] == task["official_f1"] == own["f1"]
    assert task["official_facet_f1"] == own["official_facet_f1"] == 0.5
    assert (out / "f1.png").read_bytes().startswith(b"\x89PNG")
    (scored,) = experiments.evaluate_search(
        qrels=out / "qrels.txt", runs=[out / "runs/bm25.trec"], measures=["P@2"]
    )
    assert scored.value == 0.5


def test_cross_validation_fits_rankers_and_facets(scisumm):
    scores = experiments.evaluate_link(
        scisumm, methods=["ltr(bm25, ql)", "learned"], facets=["svm"], folds=3, k=1
    )
    assert [score.f1 for score in scores] == [1, 1]
    assert scores[1].p_value == 1


def test_train_on_ones_own_topics_and_qrels_then_use_the_model(cli, write, tmp_path):
    papers = labelled_papers()
    records = (
        json.dumps({"doc_id": p.paper.id, "abstract": ["Title.", *(s.text for s in p.sentences)]})
        for p in papers
    )
    cli("add", write("c.jsonl", "\n".join(records)))
    citances = [citance for paper in papers for citance in paper.citances]
    topics = write("t.tsv", "".join(f"{c.query.id}\t{c.query.text}\n" for c in citances))
    # The labels say, perversely, that the sentence after the matching one is cited.
    qrels = write(
        "q.txt", "".join(f"{c.query.id} 0 {c.query.paper}#{min(c.relevant) + 1} 1\n" for c in citances)
    )
    labels = ("--topics", topics, "--qrels", qrels)
    method = cli(
        "train", "link", *labels, "--method", "learned(penalty=1)", "-o", tmp_path / "my model.json"
    ).out.strip()
    first = citances[0]
    (hit,) = cli(
        "link", first.query.paper, first.query.text, "--method", method, "-k", "1", "--format", "jsonl"
    ).rows
    assert hit["n"] == min(first.relevant) + 1
    assert cli("eval", "search", *labels, "--measure", "P@1", "--format", "jsonl").rows[0]["value"] == 0


def test_letor_export(scisumm, tmp_path):
    from sklearn.datasets import load_svmlight_file

    experiments.train_link(
        tmp_path / "m.json", [scisumm], method="ltr(bm25, ql)", letor=tmp_path / "letor.txt"
    )
    features, labels, queries = load_svmlight_file(str(tmp_path / "letor.txt"), query_id=True)
    assert (features.shape, labels.sum(), queries.max()) == ((18 * 3 * 11, 2), 54, 54)


def test_train_corpus_and_facets_give_usable_methods(cli, scisumm, sample, naps, tmp_path):
    method = cli("train", "corpus", sample, "--method", "wmd(dimensions=8)", "-o", tmp_path / "v").out.strip()
    facets = cli("train", "facets", scisumm, "-o", tmp_path / "f.json").out.strip()
    (link,) = naps.link(
        "nap-survey", "A trial with memory tests is planned.", k=1, method=method, facets=facets
    )
    assert (link.n, link.facet in ("method", "result")) == (8, True)


def test_eval_search_on_a_beir_folder(write, tmp_path):
    write("beir/corpus.jsonl", '{"_id": "a b", "text": "Cats purr."}\n{"_id": "c", "text": "Cats and dogs."}')
    write(
        "beir/queries.jsonl",
        '{"_id": "1", "text": "cats dogs"}\n{"_id": "2", "text": "zzzz"}\n{"_id": "3", "text": "x"}',
    )
    write("beir/qrels/test.tsv", "query-id\tcorpus-id\tscore\n1\ta b\t1\n2\tc\t1\n")
    (score,) = experiments.evaluate_search(tmp_path / "beir", measures=["RR"], output=tmp_path / "out")
    assert (score.value, score.queries) == ((1 / 2 + 0) / 2, 2)
    assert (tmp_path / "out/runs/bm25.trec").read_text().startswith("1 Q0 c 1 ")


@pytest.mark.parametrize("task", ["link", "search", "stance", "evidence"])
def test_a_missing_data_set_gives_its_address(cli, tmp_path, task):
    outcome = cli("eval", task, tmp_path / "absent")
    assert (outcome.code, "https://" in outcome.err) == (2, True)


def test_stance_data_reads_the_same_from_json_and_csv(write, cli):
    topic = {
        "split": "test",
        "topicText": "We should ban boxing",
        "topicTarget": "boxing",
        "topicSentiment": -1,
    }
    claim = {
        "stance": "PRO",
        "claimCorrectedText": "Boxing is harmful",
        "claimSentiment": -1,
        "targetsRelation": 1,
    }
    as_json = write(
        "d.json", json.dumps([topic | {"claims": [claim | {"claimTarget": {"text": "Boxing"}}]}], indent=1)
    )
    flat = (
        topic
        | {f"claims.{key}": value for key, value in claim.items()}
        | {"claims.claimTarget.text": "Boxing"}
    )
    as_csv = write("d.csv", ",".join(flat) + "\n" + ",".join(map(str, flat.values())))
    assert read_stance_topics(as_json, "test")[0].claims == read_stance_topics(as_csv, "test")[0].claims
    rows = cli(
        "eval", "stance", as_json, "--method", "modular", "--format", "jsonl", "-o", as_json.parent / "out"
    ).rows
    assert {(row["method"], row["measure"]): row["value"] for row in rows}["modular", "accuracy@1.0"] == 1
    with pytest.raises(FileError, match="no claim is in the split 'train'"):
        read_stance_topics(as_csv, "train")

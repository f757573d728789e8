import shutil

import pytest

from roadsight import Corrections, StoreError, counts, open_store
from roadsight.api.keeping import Keeping, import_store
from tests.store.contents import pictures
from tests.store.test_format_1 import RELEASED


def everything(location):
    with open_store(location) as store:
        passages = [each.as_json() for each in store.passages()]
        for shot in (shot for each in passages for shot in each["bestshots"]):
            shot["image"] = store.picture(shot["image"])
        starts = [(each.start, each.given_start) for each in store.recordings()]
        marks = store.corrections(), store.holds(), store.tombstones()
        return passages, starts, marks, store.described(), counts(location)


@pytest.fixture
def source(tmp_path):
    folder = shutil.copytree(RELEASED, tmp_path / "source")
    with open_store(folder) as store:
        first, second, *_ = store.passages()
    Keeping(folder).hold(first.id)
    Keeping(folder).erase(second.id)
    return folder


def test_import_brings_everything_and_corrections_can_still_be_undone(
    store, location, source
):
    done = import_store(source, location)
    assert done == {"recordings": 2, "passages": 4, "skipped": 0}
    assert everything(location) == everything(source)
    assert import_store(source, location)["skipped"] == 2
    for each in (location, source):
        for number in (4, 3, 2, 1):
            Corrections(each).undo(number)
    assert everything(location) == everything(source)


def test_import_that_is_cut_short_shows_nothing_and_can_be_run_again(
    store, location, source
):
    def fail(*_):
        raise StoreError("cut short")

    with pytest.MonkeyPatch.context() as patch, pytest.raises(StoreError):
        patch.setattr("roadsight.store.writer.Writer.commit", fail)
        import_store(source, location)
    assert store.recordings() == []
    import_store(source, location)
    assert everything(location) == everything(source)
    with open_store(source) as origin:
        assert len(pictures(store)) == len(pictures(origin))

from playwright.sync_api import expect


def test_a_method_that_does_not_suit_offers_one_whose_trees_can_be_visited(visit):
    app = visit("ensemble?data=ten_signs&method=gradient_boosting&rounds=3")
    app.button("Use AdaBoost").click()
    expect(app["outcome"]).to_contain_text("0 wrong of 10")
    app.settled().button("Trees").click()
    app["panels"].get_by_text("x ≤ 8.5").click()
    expect(app["narration"]).to_contain_text("α = 0.6496")


def test_the_preset_sets_one_tree_beside_a_forest(visit):
    app = visit("ensemble?data=ten_signs&rounds=2").preset("One tree against a forest")
    expect(app.player).to_contain_text("Test error 23.4%")
    expect(app.player).to_contain_text("Test error 15.6%")


def test_a_tied_stump_is_chosen_by_a_click_and_put_back(visit):
    app = visit("ensemble?data=ten_signs&method=adaboost&rounds=3&step=1")
    app.player.get_by_role("cell", name="x ≤ 8.5").click()
    expect(app["narration"]).to_contain_text("You chose it from 2 stumps")
    app.settled().button("Take the first of each tie").click()
    expect(app["narration"]).to_contain_text("It is the first of 2 stumps")

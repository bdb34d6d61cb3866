from playwright.sync_api import expect


def test_each_question_in_turn(visit):
    app = visit("evaluation?data=blobs&size=60&noise=1&classifier=gradient_descent&step=end")

    def ask(question, outcome):
        app.settled().choose("Question", question)
        expect(app["outcome"]).to_contain_text(outcome)
        app.settled().page.get_by_role("slider", name="Step", exact=True).press("End")

    expect(app["working"]).to_contain_text("κ")
    app["panels"].get_by_title("Light these points").nth(1).click()
    expect(app["panels"].locator("td.cs-lit")).to_have_count(1)

    ask("What does a mistake cost?", "At threshold 0.5,")
    miss = app.page.get_by_label("Loss of a miss")
    miss.fill("4")
    miss.press("Enter")
    expect(app["outcome"]).to_contain_text("At threshold 0.2,")
    app.settled().drag((0.5, 0.2), (0.5, 0.8), app["panels"].locator("canvas").first)
    expect(app["narration"]).to_contain_text("the threshold that you chose")

    ask("How wrong is it?", "At threshold 0.")
    app.button("Count the model's own answers").click()
    expect(app["outcome"]).not_to_contain_text("At threshold")

    ask("Will it hold on new data?", "over 5 folds")
    app.button("Previous step").click()
    expect(app["narration"]).to_contain_text("Fold 5 of 5")
    app.choose("Method", "Bootstrap")
    expect(app["outcome"]).to_contain_text("over 30 resamples")

    ask("Too simple or too complex?", "The validation error is")
    expect(app["working"]).to_contain_text("training error")

    ask("Is A really better than B?", "McNemar")
    expect(app["working"]).to_contain_text("Significant?")
    app["panels"].get_by_role("button", name="SVM").click()
    expect(app["outcome"]).to_contain_text("SVM")

"""The evaluation page. Each part uses only those that come after it in this list:

- paper/ has each question's key and worksheet.
- questions/ has a view for each question, and choosing.py there picks one.
- inquiry/ has what those views share.
- scripts/ writes a question as a scikit-learn program.
- fitting/ fits any of the models to some rows, within a budget.
- columns/ finds the columns that are judged, or that hold messages.
"""

"""The card that opens beside the views: the steps, the rows of one step, or a rule to edit."""

"""The field's methods, under their papers' names. They use only the public interface."""

from support import TOOL, HarnessTest, must

# Spiders under girdled hemlocks (Sackett et al. 2011), as published with the R package iNEXT.
GIRDLED = [46, 22, 17, 15, 15, 9, 8, 6, 6, 4] + [2] * 4 + [1] * 12
EXPECTED = "B(0) 26\nB(1) 12.059650\nB(2) 7.840000\n"


def rows(pattern, scale=1):
    return "".join(pattern.format(i=i, n=scale * n) for i, n in enumerate(GIRDLED))


class Hill(HarnessTest):
    def hill(self, contents, *arguments, status=0):
        self.write("counts.csv", contents)
        return self.tool("hill", "counts.csv", *arguments, status=status)

    def test_every_way_to_save_the_counts_gives_the_same_numbers(self):
        table = "name,count\n" + rows("spider {i},{n}\n")
        for text in (rows("{n}\n"), rows("{n} "), rows("{n},"), "# 26 species\n" + rows("{n}\r"),
                     rows("spider {i},{n}\n"), rows("{i},{n}\n"), rows("#{i},{n}\n"),
                     rows("   {n} spider{i}\n"), table, table.upper(), table.encode("utf-16"),
                     table.replace(",", ";"), table.replace(",", "\t"),
                     "\ufeff" + table.replace("\n", "\r\n"), table.replace("\n", ",,\n,,,\n"),
                     "Spiders, Harvard Forest 2011\n\n" + table, table + "absent,0",
                     "sep=;\nCount;Name\n" + rows("{n};a, b {i}\n"),
                     "name;count\n" + rows("s{i};{n},0\n"), rows("s{i};{n} 000\n"),
                     rows("s{i};{n}\u00a0000\n"), rows("{n}\u202f000\n"),
                     "name,count\n" + rows('"a,""\n{i}","{n:,}"\n', 1000), rows("{n}e-2\n"),
                     rows("s{i};{n:.3E}\n").replace("4.600", "4,600"), rows("{n:,.2f}\t\n", 1000),
                     "Branch;Valid_Traces;TRACES;line\n" + rows("p:{i};1;{n};7\n")):
            self.assertEqual(self.hill(text), EXPECTED, text)
        self.assertEqual(must(TOOL, "hill", "-", stdin=table), EXPECTED)

    def test_utf16_is_read_as_the_characters_that_it_holds(self):
        text = "\ufeffespèce\tquantité\r\n" + rows("é{i}\t{n}\r\n")
        for encoding in "utf-8", "utf-16-le", "utf-16-be":
            self.assertEqual(self.hill(text.encode(encoding), "--column=quantité"), EXPECTED)
        self.assertIn("counts.csv is not valid UTF-16: a character is cut short",
                      self.hill(text.encode("utf-16-le")[:-1], status=2))

    def test_an_unknown_heading_is_mentioned(self):
        for text in ("species,seen\n" + rows("s{i},{n}\n"), "Spiders in 2011\n" + rows("{n}\n")):
            self.assertRegex(self.hill(text), r"(?s)7.840000.*line 1 has no count")

    def test_any_order_and_any_column(self):
        text = "name,first,second\n" + rows("s{i},1,{n}\n")
        for column in ("SECOND", "3"):
            self.assertIn(EXPECTED, self.hill(text, "--column", column))
        half = sum((n / 168) ** 0.5 for n in GIRDLED) ** 2
        self.assertEqual(self.hill(rows("{n}\n"), "--order=0.5,inf", "--order", "1000"),
                         f"B(0.5) {half:.6f}\nB(inf) {168 / 46:.6f}\n"
                         f"B(1000) {(46 / 168) ** (-1000 / 999):.6f}\n")
        self.assertIn("from 0 to inf", self.hill(text, "--column=2", "--order=-1", status=2))
        self.assertIn("no column 'third'", self.hill(text, "--column=third", status=2))

    def test_what_is_wrong_or_ambiguous_is_named_with_its_line(self):
        for text, message in (("1\n\n-2\n", "line 3: the count -2 is negative"),
                              ("a,-1\nb,2\n", "line 1: the count -1 is negative"),
                              ("name,count\na,x\n", "line 2: 'x' is not a count"),
                              ("1\nmany\n", "line 2: 'many' is not a count"),
                              ("12x\n3\n", "line 1: '12x' is not"), ("3\n0x10\n", "line 2"),
                              ("1\n#N/A\n", "line 2: '#N/A' is not"), ("nan\n1\n", "line 1"),
                              ("a,1\nb,\n", "line 2: the count in column 2 is missing"),
                              ("a;1.234\nb;5\n", "line 1: '1.234' could be thousands or"),
                              ("1,234\n2,500\n", "line 1: the separator could be"),
                              ("1,234.50\n2,500.00\n", "line 1: the separator could be"),
                              ("1 234\n2 500\n", "line 1: the separator could be"),
                              ("name,count\na,1,234\n", "line 2: it has 3 cells"),
                              ("17\n1,234\n", "line 2"),
                              ("a,1,2\nb,3,4\n", "line 1 has 2 numbers.*--column"),
                              ("a,1\nb,2\nTotal,3\n", "line 3: this looks like the total"),
                              ("a,1\nb,2\na,5\n", "line 3 has the name of line 1"),
                              ('a,1\n"b,2\n', "line 2: a quote is never closed"),
                              ("", "it has no counts")):
            self.assertRegex(self.hill(text, status=2), "counts.csv: " + message, text)

<fontconfig>
<alias><family>serif</family><prefer><family>a</family></prefer></alias>
<match target="pattern"><test name="size" compare="more"><double>8</double></test>
<edit name="weight" mode="assign"><plus><int>1</int><const>bold</const></plus></edit></match>
</fontconfig>

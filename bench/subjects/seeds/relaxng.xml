<grammar xmlns="http://relaxng.org/ns/structure/1.0">
<start><ref name="a"/></start>
<define name="a"><element name="a"><optional><attribute name="b"><data type="token"/></attribute></optional>
<zeroOrMore><choice><ref name="a"/><element name="b"><text/></element></choice></zeroOrMore></element></define>
</grammar>
